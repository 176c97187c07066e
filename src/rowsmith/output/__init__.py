"""Results as files: the output folder, and CSV and XLSX exports."""
