// One bit a bucket, which says whether it holds a value. Two ports each look one up every cycle,
// and may flip it when they see it. They never name the same bucket in one cycle.
//
// A block RAM has one write port, so each port writes a RAM of its own and the bit is their parity.
// The bits start clear and outlive a reset, as the buckets do.
module full_bits
  import bucket_pkg::LookupLatency;
#(
    parameter int unsigned BucketBits = 16
) (
    input logic clk_i,

    input  logic [1:0][BucketBits-1:0] bucket_i,
    output logic [1:0]                 full_o,    // LookupLatency cycles after bucket_i
    input  logic [1:0]                 flip_i     // with full_o
);
  // A flip is written a cycle after it is made. So a read misses those of the accesses in this many
  // cycles before it, and they are added afterwards.
  localparam int unsigned Missed = LookupLatency + 1;

  logic [Missed+1:1][1:0][BucketBits-1:0] buckets_q;  // [age][port]
  logic [1:0][1:0] share;  // [writer][reader]

  always_ff @(posedge clk_i) buckets_q <= {buckets_q[Missed:1], bucket_i};

  for (genvar writer = 0; writer < 2; writer++) begin : gen_writers
    logic [Missed:1] flips;  // of the accesses before the one that is being read
    logic [Missed:2] flips_q;
    logic written_q;

    assign flips = {flips_q, flip_i[writer]};

    always_ff @(posedge clk_i) begin
      flips_q   <= flips[Missed-1:1];
      written_q <= !share[writer][writer];
    end

    for (genvar reader = 0; reader < 2; reader++) begin : gen_readers
      logic read, stale_q;
      logic [Missed:1] missed_q;

      bit_memory #(
          .AddressBits(BucketBits)
      ) u_bits (
          .clk_i,
          .read_address_i (bucket_i[reader]),
          .bit_o          (read),
          .write_i        (flips_q[2]),
          .write_address_i(buckets_q[Missed][writer]),
          .bit_i          (written_q)
      );

      always_ff @(posedge clk_i) begin
        stale_q <= read;
        for (int back = 1; back <= Missed; back++) begin
          missed_q[back] <= flips[back] && buckets_q[1+back][writer] == buckets_q[1][reader];
        end
      end
      assign share[writer][reader] = stale_q ^ (^missed_q);
    end
  end

  assign full_o = share[0] ^ share[1];
endmodule
