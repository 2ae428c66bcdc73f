"""The ground floor: settings, access, the carrier table, the journal and jobs."""
