// The latencies around the buckets, in cycles, and what their checks find. They depend on no curve.
package bucket_pkg;
  // verilator lint_off UNUSEDPARAM
  // A block that is built alone uses only some of these.
  localparam int unsigned IssueLatency = 2;  // from the scheduler's choice to its outputs
  localparam int unsigned ClaimLead = 2 + IssueLatency;  // from a claim to the cycle that it takes
  localparam int unsigned TicketLatency = 2;  // for counting the values ahead of a new one
  localparam int unsigned LookupLatency = 2;  // of full_bits

  // A bank is a matrix of UltraRAMs.
  localparam int unsigned BankWidth = 72;
  localparam int unsigned BankRows = 4;
  localparam int unsigned ColumnBuckets = BankRows * 4096;
  // verilator lint_on UNUSEDPARAM

  // Each is set for a cycle. platform/protocol.toml says what they mean.
  typedef struct packed {
    logic unbalanced;
    logic bad_full_bit;
    logic bad_sum;
    logic bad_point;
  } faults_t;

  // bucket_bank: its input registers, the read, and the output stages.
  function automatic int unsigned bank_latency(int unsigned stages);
    return 2 + stages;
  endfunction

  // bucket_store: the full bit, a register that drives the banks, and the banks.
  function automatic int unsigned store_latency(int unsigned stages);
    return LookupLatency + 1 + bank_latency(stages);
  endfunction

  // From a value's entering the store to its sum's doing so, if it waits in no queue.
  function automatic int unsigned loop_latency(int unsigned stages, int unsigned adder_latency);
    return store_latency(stages) + adder_latency;
  endfunction

  // A bank's output stages. UG901 asks for one for each row and each column. A sum of G2 must also
  // return with its first part in a cycle of first parts, so its loop is padded.
  function automatic int unsigned bank_stages(int unsigned buckets, int unsigned adder_latency,
                                              bit has_g2);
    int unsigned stages = BankRows + (buckets + ColumnBuckets - 1) / ColumnBuckets;
    while (has_g2 && loop_latency(stages, adder_latency) % protocol_pkg::G2Parts != 0) stages++;
    return stages;
  endfunction
endpackage
