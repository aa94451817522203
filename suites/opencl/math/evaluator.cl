// Each work-item reads one row of each operand's column, and fills one record of results.
#define OPERAND(type, column) (*(global const type*)(column + row * ROW_SIZE))
#define RESULT(type, offset) (*(global type*)(records + row * record_size + offset))

// Where a built-in is to store its second result, in each address space.
#define PLACE_private(type, offset) &own
#define PLACE_global(type, offset) &RESULT(type, offset)
#define PLACE_local(type, offset) (local type*)(scratch + get_local_id(0))

// The place starts with the record's poison, so that a missing store shows.
#define STORING(qualifier, space, type, offset, statement) \
  {                                                        \
    type own;                                              \
    qualifier type* place = PLACE_##space(type, offset);   \
    *place = RESULT(type, offset);                         \
    statement;                                             \
    RESULT(type, offset) = *place;                         \
  }

// A kernel is these two, with one arm of the switch for each built-in between them.
#define BEGIN_KERNEL(name)                                                                \
  kernel void name(uint chosen, global const uchar* column0, global const uchar* column1, \
                   global const uchar* column2, global uchar* records, uint record_size,  \
                   local WIDEST* scratch, uint first_row) {                               \
    uint row = first_row + get_global_id(0);                                              \
    switch (chosen) {
#define END_KERNEL                    \
      default:                        \
        RESULT(int, 0) = FP_ILOGB0;   \
        RESULT(int, 4) = FP_ILOGBNAN; \
    }                                 \
  }
