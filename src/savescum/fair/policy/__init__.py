"""The scripted strategist's rules, a module for each topic. fair/scripted.py ranks them."""
