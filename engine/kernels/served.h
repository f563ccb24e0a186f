/* A kernel in the process that started `lastbit serve`, which is called the server here. Our
 * standard input is a socket to it, for packets of text.
 *
 * A worker sends "kernel" there, with two descriptors: a socket of its own, and a nameless file
 * that both map. For each call it puts the inputs in that file, and sends on its own socket
 * "POSITION:", and "OFFSET:SHAPE" for each input and each output. Once the outputs are in place,
 * the answer is a byte, with the flags that the call raised as leftovers.h numbers them, and
 * then the function's own time in nanoseconds, which has no wait for another worker's call. A
 * call among many has a second line, with its family and its sizes in words. A call with layouts
 * has a third, with "1:SHAPE" for each operand that has one and "0:SHAPE" for each other. Those
 * are the row-major shapes.
 *
 * A repeat starts with "POSITION,OUTPUT,NUMBER,LAYOUT,INPUTS,FEW:", as the call and its kind have
 * them. Its answer may instead be 16 for a function that raised, 32 for a result of a wrong shape,
 * or 64 for a call that the library is not given. The reason follows that byte. For any other call,
 * 16 ends the row as a skip, and 128 as an error. */
#ifndef LB_ENGINE_KERNELS_SERVED_H
#define LB_ENGINE_KERNELS_SERVED_H

#include "engine/kernels/kernel.h"

/* Its `variant` is 1 if the server has the inputs of its one call, so that they are not copied. */
lb_kernel lb_served_kernel(const char *label);

/* Whether standard input is such a socket. */
bool lb_has_server(lb_error *error);
/* False if the server has gone. */
bool lb_tell_server(const char *text);

#endif
