"""Recording, saving, recovering and listing takes."""
