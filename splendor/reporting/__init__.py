"""The report: one page that a designer can send round."""
