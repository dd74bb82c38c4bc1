"""Any tty NetHack, in a process of its own, made repeatable and rewindable by native/preload."""
