"""From a written page to the order in which its bars are played."""
