// The work-item's rows are used where they lie.
kernel void apply(uint form, PASSED const uchar* inputs, uint input_row, global uchar* outputs,
                  uint output_row, uint first_row) {
  size_t row = first_row + get_global_id(0);
  evaluate(form, row % 3, output_row % 2, inputs + row * input_row, outputs + row * output_row);
}
