// Applies a pair's endomorphism and sign to its point, in card_pkg::PreparationLatency cycles.
// The floorplan may put the arithmetic into another SLR.
//
// The parity goes round the arithmetic, and the bits that the arithmetic did apply are then taken
// out of it. If one of them was wrong, what is left is not the bucket's parity.
(* keep_hierarchy = "yes" *)
module point_preparation
  import card_pkg::*;
  import curve_pkg::affine_t;
  import part_pkg::*;
#(
    parameter bit HasG2 = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic  valid_i,
    input pair_t pair_i,

    output logic      valid_o,
    output prepared_t prepared_o
);
  logic g2, far_g2, far_endo, far_negate, far_applied, applied, parity;
  entry_t far_entry;
  affine_t far_prepared;

  assign g2 = HasG2 && pair_i.part != Whole;
  assign prepared_o.parity = parity ^ applied;

  slr_crossing #(
      .Width($bits({far_g2, far_endo, far_negate, far_entry}))
  ) u_there (
      .clk_i,
      .data_i({g2, pair_i.endo, pair_i.negate, pair_i.entry}),
      .data_o({far_g2, far_endo, far_negate, far_entry})
  );

  ec_prepare #(
      .HasG2(HasG2)
  ) u_prepare (
      .clk_i,
      .g2_i    (far_g2),
      .point_i (far_entry),
      .endo_i  (far_endo),
      .negate_i(far_negate),
      .point_o (far_prepared),
      .parity_o(far_applied)
  );

  slr_crossing #(
      .Width($bits({far_applied, far_prepared}))
  ) u_back (
      .clk_i,
      .data_i({far_applied, far_prepared}),
      .data_o({applied, prepared_o.point})
  );

  delay #(
      .Width ($bits({parity, pair_i.part, pair_i.bucket})),
      .Cycles(PreparationLatency)
  ) u_bucket (
      .clk_i,
      .data_i({pair_i.parity ^ g2, pair_i.part, pair_i.bucket}),
      .data_o({parity, prepared_o.part, prepared_o.bucket})
  );

  valid_delay #(
      .Cycles(PreparationLatency)
  ) u_valid (
      .clk_i,
      .rst_i,
      .valid_i,
      .valid_o
  );
endmodule
