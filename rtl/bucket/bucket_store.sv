// The buckets, behind two ports that follow one rule: a value for an empty bucket is stored, and a
// value for a full one takes the stored value out and leaves with it. So every value is in exactly
// one place, and no access ever waits for another.
//
// The ports never name the same bucket in one cycle. Each answers after
// bucket_pkg::store_latency(Stages) cycles. Its flags come a cycle before that, so that whoever
// selects the values can do so from a register.
(* keep_hierarchy = "yes" *)
module bucket_store
  import bucket_pkg::*;
#(
    parameter  int unsigned Width      = 16,
    parameter  int unsigned Buckets    = 16,
    parameter  int unsigned Stages     = 2,
    localparam int unsigned BucketBits = $clog2(Buckets)
) (
    input logic clk_i,
    input logic rst_i,

    input logic [           1:0] valid_i,
    input logic [           1:0] take_i,      // brings no value: an empty bucket stays empty
    input logic [BucketBits-1:0] bucket_i[2],
    input logic [           1:0] parity_i,    // of the bucket
    input logic [     Width-1:0] value_i [2],

    output logic [           1:0] stored_o,     // the value stayed in its bucket
    output logic [           1:0] paired_o,     // it leaves as value_o, with taken_o
    output logic [           1:0] found_o,      // the bucket was full, and held taken_o
    output logic [BucketBits-1:0] bucket_o[2],
    output logic [           1:0] parity_o,
    output logic [     Width-1:0] value_o [2],
    output logic [     Width-1:0] taken_o [2],

    // As store_check gives them, and no later than the answer.
    output logic [1:0] bad_bucket_o,
    output logic       bad_full_bit_o
);
  localparam int unsigned BankLatency = bank_latency(Stages);

  logic [1:0] valid, take, full, flip, valid_q, access_q, write_q, paired_q, bank_parity;
  logic [BucketBits-1:0] bank_bucket[2];
  logic [Width-1:0] bank_value[2];

  assign flip = valid & (full | ~take);

  always_ff @(posedge clk_i) begin
    valid_q  <= valid;
    access_q <= flip;
    write_q  <= ~full;
    paired_q <= valid & full & ~take;
  end

  full_bits #(
      .BucketBits(BucketBits)
  ) u_full (
      .clk_i,
      .bucket_i({bucket_i[1], bucket_i[0]}),
      .full_o  (full),
      .flip_i  (flip)
  );

  store_check #(
      .BucketBits(BucketBits)
  ) u_check (
      .clk_i,
      .valid_i (valid_q),
      .bucket_i({bank_bucket[1], bank_bucket[0]}),
      .parity_i(bank_parity),
      .full_i  (~write_q),
      .flip_i  (access_q),
      .bad_bucket_o,
      .bad_full_bit_o
  );

  for (genvar low = 0; low < Width; low += BankWidth) begin : gen_banks
    localparam int unsigned Bits = Width - low < BankWidth ? Width - low : BankWidth;

    logic [Bits-1:0] taken[2];

    bucket_bank #(
        .Width  (Bits),
        .Buckets(Buckets),
        .Stages (Stages)
    ) u_bank (
        .clk_i,
        .enable_i(access_q),
        .write_i (write_q),
        .bucket_i(bank_bucket),
        .value_i ('{bank_value[0][low+:Bits], bank_value[1][low+:Bits]}),
        .value_o (taken)
    );

    assign taken_o[0][low+:Bits] = taken[0];
    assign taken_o[1][low+:Bits] = taken[1];
  end

  for (genvar port = 0; port < 2; port++) begin : gen_ports
    logic [2:0] kinds, flags;

    valid_delay #(
        .Cycles(LookupLatency)
    ) u_valid (
        .clk_i,
        .rst_i,
        .valid_i(valid_i[port]),
        .valid_o(valid[port])
    );

    delay #(
        .Cycles(LookupLatency)
    ) u_take (
        .clk_i,
        .data_i(take_i[port]),
        .data_o(take[port])
    );

    delay #(
        .Width (1 + BucketBits + Width),
        .Cycles(LookupLatency + 1)
    ) u_to_banks (
        .clk_i,
        .data_i({parity_i[port], bucket_i[port], value_i[port]}),
        .data_o({bank_parity[port], bank_bucket[port], bank_value[port]})
    );

    delay #(
        .Width (1 + BucketBits + Width),
        .Cycles(BankLatency)
    ) u_past_banks (
        .clk_i,
        .data_i({bank_parity[port], bank_bucket[port], bank_value[port]}),
        .data_o({parity_o[port], bucket_o[port], value_o[port]})
    );

    assign kinds = {paired_q[port], {2{access_q[port]}} & {!write_q[port], write_q[port]}};
    assign {paired_o[port], found_o[port], stored_o[port]} = flags;

    for (genvar kind = 0; kind < $bits(kinds); kind++) begin : gen_flags
      valid_delay #(
          .Cycles(BankLatency - 1)
      ) u_flag (
          .clk_i,
          .rst_i,
          .valid_i(kinds[kind]),
          .valid_o(flags[kind])
      );
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) ports_never_meet : assert (valid_i != '1 || bucket_i[0] != bucket_i[1]);
  end
`endif
endmodule
