"""Reading the screen: status, messages, menus, prompts and the closing screens."""
