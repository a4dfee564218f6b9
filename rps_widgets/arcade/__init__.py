"""The arcade: one widget with a menu of pages. `dashboard/` and `site/` are its two hosts."""
