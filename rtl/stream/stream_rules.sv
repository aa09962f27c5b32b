// The rules of AXI4-Stream at one port: a word that is offered stays, unchanged, until it is taken.
// Only a simulation instantiates this.
module stream_rules (
    input logic            clk_i,
    input logic            rst_i,
    input logic            tvalid_i,
    input logic            tready_i,
    input card_pkg::word_t tdata_i
);
  logic waiting_q;
  card_pkg::word_t offered_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= tvalid_i && !tready_i && !rst_i;
    offered_q <= tdata_i;
    if (waiting_q && !rst_i) begin
      offer_stays : assert (tvalid_i);
      word_stays : assert (tdata_i == offered_q);
    end
  end
endmodule
