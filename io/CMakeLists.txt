add_library(lb_io STATIC csv_reader.c csv_writer.c file.c)
target_link_libraries(lb_io PUBLIC lb_core PRIVATE system::csv)
