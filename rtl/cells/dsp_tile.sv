// One DSP48E2 as a signed multiplier, with its M and P registers in use:
//
//   p_o = a_i b_i + (Chained ? cascade_i >>> 17 : 0) + (Adds ? c_i : 0)
//
// The operands take InputRegs + 2 cycles to reach p_o. cascade_i takes one, and so does c_i, as the
// C register is left out. cascade_o repeats p_o on the dedicated wires to the column's next DSP.
module dsp_tile #(
    parameter int unsigned InputRegs = 1,  // 1 or 2
    parameter bit          Chained   = 0,
    parameter bit          Adds      = 0
) (
    input  logic               clk_i,
    input  logic signed [26:0] a_i,
    input  logic signed [17:0] b_i,
    input  logic signed [47:0] c_i,
    input  logic        [47:0] cascade_i,
    output logic        [47:0] cascade_o,
    output logic signed [47:0] p_o
);
  localparam logic [1:0] WZero = 2'b00, WPortC = 2'b11;
  localparam logic [2:0] ZZero = 3'b000, ZShiftedCascade = 3'b101;
  localparam logic [3:0] XYProduct = 4'b0101;

  // Unused data inputs are tied high, as AMD advises for power. Unused outputs are left out.
  // verilator lint_off PINMISSING
  DSP48E2 #(
      .AREG(InputRegs), .BREG(InputRegs), .CREG(Adds ? 0 : 1), .MREG(1), .PREG(1),
      .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0), .INMODEREG(0), .OPMODEREG(0)
  ) u_dsp (
      .CLK(clk_i),
      .A(30'(a_i)), .B(b_i), .PCIN(cascade_i), .P(p_o), .PCOUT(cascade_o),
      .OPMODE({Adds ? WPortC : WZero, Chained ? ZShiftedCascade : ZZero, XYProduct}),
      .ALUMODE(4'b0000), .INMODE(5'b00000), .CARRYINSEL(3'b000), .CARRYIN(1'b0),
      .C(Adds ? c_i : {48{1'b1}}), .D({27{1'b1}}),
      .ACIN(30'b0), .BCIN(18'b0), .CARRYCASCIN(1'b0), .MULTSIGNIN(1'b0),
      .CEA1(InputRegs == 2), .CEA2(1'b1), .CEB1(InputRegs == 2), .CEB2(1'b1),
      .CEM(1'b1), .CEP(1'b1),
      .CEAD(1'b0), .CEALUMODE(1'b0), .CEC(1'b0), .CECARRYIN(1'b0), .CECTRL(1'b0), .CED(1'b0),
      .CEINMODE(1'b0),
      .RSTA(1'b0), .RSTB(1'b0), .RSTM(1'b0), .RSTP(1'b0),
      .RSTALLCARRYIN(1'b0), .RSTALUMODE(1'b0), .RSTC(1'b0), .RSTCTRL(1'b0), .RSTD(1'b0),
      .RSTINMODE(1'b0)
  );
  // verilator lint_on PINMISSING
endmodule
