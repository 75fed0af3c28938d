"""From the bytes of a CSV file or a workbook to named columns of text."""
