// The bytes of `to` become those of `from`, each plus its index.
kernel void transform(global const uchar* from, global uchar* to) {
  size_t i = get_global_id(0);
  to[i] = from[i] + i;
}

kernel void transform_constant(constant uchar* from, global uchar* to) {
  size_t i = get_global_id(0);
  to[i] = from[i] + i;
}

kernel void show_address(global const uchar* pointer, global uintptr_t* address) {
  *address = (uintptr_t)pointer;
}

// Touches every second byte only.
kernel void count_up(global volatile uchar* bytes, uint times) {
  for (uint i = 0; i < times; ++i) bytes[2 * get_global_id(0)] += 1;
}

// As in kernel_access.cpp.
typedef struct Node {
  global struct Node* next;
  uint value;
  uint total;
} Node;

// Each list's first node is in `heads`. Every node gets the sum of the values up to it.
kernel void walk(global Node* heads, uint most) {
  uint total = 0;
  global Node* node = heads + get_global_id(0);
  for (uint i = 0; i < most && node; ++i, node = node->next) node->total = total += node->value;
}

// Each node of `heads` is pointed at one of `tails`, in reverse order.
kernel void attach(global Node* heads, global Node* tails) {
  heads[get_global_id(0)].next = tails + (get_global_size(0) - 1 - get_global_id(0));
}
