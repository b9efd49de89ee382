collect_ignore = ["format1", "format2"]  # their labs' checks are data here
