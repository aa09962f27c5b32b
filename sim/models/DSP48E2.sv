// AMD's DSP48E2 slice after its user guide, UG579, as far as the kernel uses it: the multiplier
// from A and B with its pipeline registers, and the adder with zero or the shifted cascade as Z,
// and with zero or the unregistered C as W. Any other setting stops the simulation.
module DSP48E2 #(
    parameter int AREG = 1, BREG = 1, CREG = 1, MREG = 1, PREG = 1,
    parameter int ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1, INMODEREG = 1, OPMODEREG = 1
) (
    input logic CLK,
    // verilator lint_off UNUSEDSIGNAL
    input logic [29:0] A,  // the multiplier takes the low 27 bits
    // The settings that would read these are refused.
    input logic [29:0] ACIN,
    input logic [17:0] BCIN,
    input logic [26:0] D,
    input logic CARRYCASCIN, MULTSIGNIN,
    input logic CEAD, CEALUMODE, CEC, CECARRYIN, CECTRL, CED, CEINMODE,
    input logic RSTALLCARRYIN, RSTALUMODE, RSTC, RSTCTRL, RSTD, RSTINMODE,
    // verilator lint_on UNUSEDSIGNAL
    input logic [17:0] B,
    input logic [47:0] C, PCIN,
    input logic [8:0] OPMODE,
    input logic [4:0] INMODE,
    input logic [3:0] ALUMODE,
    input logic [2:0] CARRYINSEL,
    input logic CARRYIN,
    input logic CEA1, CEA2, CEB1, CEB2, CEM, CEP,
    input logic RSTA, RSTB, RSTM, RSTP,
    output logic [47:0] P, PCOUT
);
  logic signed [26:0] a1_q, a2_q;
  logic signed [17:0] b1_q, b2_q;
  logic signed [44:0] m_q;
  logic signed [47:0] w, z;

  assign w = OPMODE[8:7] == 2'b11 ? C : 48'sd0;
  assign z = OPMODE[6:4] == 3'b101 ? $signed(PCIN) >>> 17 : 48'sd0;

  // A single input register is the second of the two.
  always_ff @(posedge CLK) begin
    if (RSTA || CEA1) a1_q <= RSTA ? '0 : A[26:0];
    if (RSTA || CEA2) a2_q <= RSTA ? '0 : AREG == 2 ? a1_q : A[26:0];
    if (RSTB || CEB1) b1_q <= RSTB ? '0 : B;
    if (RSTB || CEB2) b2_q <= RSTB ? '0 : BREG == 2 ? b1_q : B;
    if (RSTM || CEM) m_q <= RSTM ? 45'sd0 : 45'(a2_q) * 45'(b2_q);
    if (RSTP || CEP) P <= RSTP ? '0 : w + z + 48'(m_q) + 48'(CARRYIN);

    if (!(OPMODE[8:7] == 2'b00 || OPMODE[8:7] == 2'b11 && CREG == 0) ||
        !(OPMODE[6:0] inside {7'b000_01_01, 7'b101_01_01}) || {INMODE, ALUMODE, CARRYINSEL} != 0)
      $fatal(1, "DSP48E2: this mode is not modelled");
  end
  assign PCOUT = P;

  if (AREG < 1 || AREG > 2 || BREG < 1 || BREG > 2 || MREG != 1 || PREG != 1 ||
      ALUMODEREG + CARRYINREG + CARRYINSELREG + INMODEREG + OPMODEREG != 0) begin : gen_refuse
    $error("DSP48E2: these registers are not modelled");
  end
endmodule
