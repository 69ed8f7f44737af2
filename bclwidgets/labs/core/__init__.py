"""What a lab is and how it runs, with no widget: settings, snapshots and the controller."""
