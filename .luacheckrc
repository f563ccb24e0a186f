std = "lua54"
max_line_length = 120
files["share/annotations"] = { unused_args = false }
