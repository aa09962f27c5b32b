// Holds one value: in a register, or with G2 in a memory that has a word for each part.
module held_value #(
    parameter int unsigned Width = 1,
    parameter bit          HasG2 = 1'b0
) (
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  part_pkg::offset_t             part_i,   // unused without G2
    // verilator lint_on UNUSEDSIGNAL
    input  logic                          write_i,
    input  logic              [Width-1:0] value_i,
    output logic              [Width-1:0] value_o   // that part, as it was before this cycle
);
  if (HasG2) begin : gen_parts
    (* ram_style = "distributed" *) logic [Width-1:0] parts[2**$bits(part_i)];

    always_ff @(posedge clk_i) if (write_i) parts[part_i] <= value_i;
    assign value_o = parts[part_i];
  end else begin : gen_whole
    always_ff @(posedge clk_i) if (write_i) value_o <= value_i;
  end
endmodule
