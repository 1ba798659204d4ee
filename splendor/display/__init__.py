"""What results and boards need to show themselves as text and as pages."""
