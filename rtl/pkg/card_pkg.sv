// What travels between the kernel's blocks, and how many cycles it takes.
package card_pkg;
  import ec_pkg::CrossingLatency;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone uses only some of these.
  localparam int unsigned StreamDepth = 32;  // of the queue at each port
  localparam int unsigned RowLatency = 3;  // from a row's last words leaving those to a lane queue
  localparam int unsigned GrantLatency = 3;  // from point_selection's room_i to its pair
  localparam int unsigned EngineLatency = 1 + ec_pkg::AdderLatency;  // with the operand registers

  // From a pair's leaving point_selection to its reaching the engine.
  localparam int unsigned PreparationLatency = ec_pkg::PrepareLatency + 2 * CrossingLatency;
  localparam int unsigned ArrivalLatency = PreparationLatency + CrossingLatency;

  // A place in the engine's queue is away for this long, so the queue needs as many to stay busy.
  localparam int unsigned PlaceCycles = GrantLatency + ArrivalLatency + CrossingLatency + 4;
  localparam int unsigned ArrivalDepth = 2 ** $clog2(PlaceCycles + 1);

  // From asking an engine for a word of its report to having it.
  localparam int unsigned WordLatency = 2 * CrossingLatency + 2;

  // The cycles of a job before job_control has its command, and after it has begun the report,
  // of which a word leaves in every other cycle. The counts include both.
  localparam int unsigned LeadingCycles = CrossingLatency + 2;
  localparam int unsigned TrailingCycles =
      WordLatency + CrossingLatency + 2 + 2 * protocol_pkg::ReportWords;
  // verilator lint_on UNUSEDPARAM

  typedef logic [protocol_pkg::WordBits-1:0] word_t;
  typedef logic [protocol_pkg::PointBits-1:0] table_point_t;
  typedef logic [protocol_pkg::BucketBits-1:0] bucket_t;
  typedef logic [$clog2(protocol_pkg::MaxIterations)-1:0] iteration_t;
  typedef logic [protocol_pkg::Lanes-1:0] lanes_t;
  typedef logic [protocol_pkg::TagBits-1:0] tag_t;
  typedef logic [protocol_pkg::ChecksumBits-1:0] checksum_t;
  typedef logic [$clog2(protocol_pkg::AdderWords)-1:0] word_index_t;

  // One lane's digits: [0] multiplies the point and [1] its endomorphism.
  typedef protocol_pkg::digit_t [1:0] digits_t;
  typedef digits_t [protocol_pkg::Lanes-1:0] row_t;

  // Three words of a lane hold two points. The second word ends one, and the third the other.
  typedef enum logic [1:0] {
    FirstWord,
    SecondWord,
    ThirdWord
  } beat_e;

  // A point and a digit that belongs to this adder's iteration.
  typedef struct packed {
    bucket_t bucket;
    logic negate;
    logic endo;
    table_point_t point;
  } pair_t;

  // The pair, once its sign and endomorphism are applied.
  typedef struct packed {
    bucket_t bucket;
    curve_pkg::affine_t point;
  } prepared_t;

  // Where the job stands.
  typedef struct packed {
    logic idle;  // between jobs: the counts are cleared
    logic counting;  // from the command until the report begins
    logic streaming;  // more points are to come
    logic aggregate;  // for one cycle
  } progress_t;

  typedef enum logic [2:0] {
    AddNothing,
    AddBucket,
    AddItself,
    AddHeldPlain,
    AddHeldWeighted
  } addend_e;

  // What aggregation does with the sum that returns from the adder in one cycle.
  typedef struct packed {
    logic first;  // nothing returns yet: start from zero
    logic weighted;
    addend_e addend;
  } aggregation_step_t;
endpackage
