// One UltraRAM's width of every bucket. Each of two ports reads or writes once a cycle, and they
// never name the same bucket in one cycle. Latency: bucket_pkg::bank_latency(Stages).
//
// The banks spread over a whole SLR, so each has input registers of its own, which must not be
// merged with the others'. Vivado moves the output stages into the cascade.
(* keep_hierarchy = "yes" *)
module bucket_bank #(
    parameter  int unsigned Width      = bucket_pkg::BankWidth,
    parameter  int unsigned Buckets    = 4096,
    parameter  int unsigned Stages     = 2,
    localparam int unsigned BucketBits = $clog2(Buckets)
) (
    input logic clk_i,

    input  logic [           1:0] enable_i,
    input  logic [           1:0] write_i,
    input  logic [BucketBits-1:0] bucket_i[2],
    input  logic [     Width-1:0] value_i [2],
    output logic [     Width-1:0] value_o [2]
);
  (* ram_style = "ultra", cascade_height = 4, no_rw_check *)  // bucket_pkg::BankRows
  logic [Width-1:0] values[Buckets];

  for (genvar port = 0; port < 2; port++) begin : gen_ports
    logic enable_q, write_q;
    logic [BucketBits-1:0] bucket_q;
    logic [Width-1:0] value_q, read_q;

    always_ff @(posedge clk_i) begin
      enable_q <= enable_i[port];
      write_q  <= write_i[port];
      bucket_q <= bucket_i[port];
      value_q  <= value_i[port];
    end

    // Not always_ff, which may not share a variable with another process.
    always @(posedge clk_i) begin
      if (enable_q) begin
        if (write_q) values[bucket_q] <= value_q;
        else read_q <= values[bucket_q];
      end
    end

    delay #(
        .Width (Width),
        .Cycles(Stages)
    ) u_cascade (
        .clk_i,
        .data_i(read_q),
        .data_o(value_o[port])
    );
  end
endmodule
