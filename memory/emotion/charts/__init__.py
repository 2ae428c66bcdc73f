"""The figures, as JSON for Plotly, each with its legend and its table."""
