add_library(lb_io STATIC array_file.c child.c csv_header.c csv_number.c csv_reader.c csv_writer.c file.c
            format.c            journal.c literal.c lock.c npy.c shell.c table.c text_column.c utf8.c)
target_link_libraries(lb_io PUBLIC lb_core PRIVATE system::csv system::unistring system::z)
