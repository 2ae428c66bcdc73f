"""The dialogs that write a memory or split one, and the panel that keeps one."""
