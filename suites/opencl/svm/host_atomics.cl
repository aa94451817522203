// Takes tickets from a counter that the host uses at the same time.
kernel void take_tickets(global atomic_uint* counter, global uint* tickets, uint each) {
  for (uint i = 0; i < each; ++i) {
    tickets[get_global_id(0) * each + i] =
        atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, memory_scope_all_svm_devices);
  }
}
