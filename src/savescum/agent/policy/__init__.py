"""The scripted strategist's rules, a module for each topic. agent/scripted.py ranks them."""
