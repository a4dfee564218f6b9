"""The teacher's page on the site: set the homework, mark the class, and show the final."""
