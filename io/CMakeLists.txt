add_library(lb_io STATIC array_file.c csv_column.c csv_number.c csv_reader.c csv_writer.c file.c
            journal.c literal.c lock.c npy.c table.c)
target_link_libraries(lb_io PUBLIC lb_core PRIVATE system::csv system::z)
