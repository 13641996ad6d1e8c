"""What observations leave unknown at single points, for any kernel."""
