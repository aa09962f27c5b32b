// Checks each access of bucket_store as it reaches the banks: its bucket number against its parity,
// and its full bit against a second copy of all the full bits.
//
// The copy follows the banks' own inputs, some cycles behind the original. So the two share no
// register, and they also differ if the original was given another bucket than the banks.
(* keep_hierarchy = "yes" *)
module store_check
  import bucket_pkg::LookupLatency;
#(
    parameter int unsigned BucketBits = 16
) (
    input logic clk_i,

    input logic [1:0]                 valid_i,
    input logic [1:0][BucketBits-1:0] bucket_i,
    input logic [1:0]                 parity_i,
    input logic [1:0]                 full_i,
    input logic [1:0]                 flip_i,

    output logic [1:0] bad_bucket_o,   // a cycle later
    output logic       bad_full_bit_o  // LookupLatency + 1 cycles later
);
  logic [1:0] valid, full, flip, copy;

  delay #(
      .Width ($bits({valid, full, flip})),
      .Cycles(LookupLatency)
  ) u_lookup (
      .clk_i,
      .data_i({valid_i, full_i, flip_i}),
      .data_o({valid, full, flip})
  );

  full_bits #(
      .BucketBits(BucketBits)
  ) u_copy (
      .clk_i,
      .bucket_i,
      .full_o(copy),
      .flip_i(flip)
  );

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < 2; port++) begin
      bad_bucket_o[port] <= valid_i[port] && ^bucket_i[port] != parity_i[port];
    end
    bad_full_bit_o <= (valid & (full ^ copy)) != '0;
  end
endmodule
