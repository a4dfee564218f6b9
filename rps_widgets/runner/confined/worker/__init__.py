"""What runs in a worker process, which is the only place where a submission ever runs."""
