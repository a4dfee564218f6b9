"""From a course's download to marks and feedback."""
