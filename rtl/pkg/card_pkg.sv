// What travels between the kernel's blocks, and how many cycles it takes.
package card_pkg;
  import ec_pkg::CrossingLatency;
  import part_pkg::part_e;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone uses only some of these.
  localparam int unsigned StreamDepth = 32;  // of the queue at each port
  localparam int unsigned RowLatency = 3;  // from popping a row's last words to a lane queue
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
  // verilator lint_on UNUSEDPARAM

  function automatic int unsigned trailing_cycles(int unsigned report_words);
    return WordLatency + CrossingLatency + 2 + 2 * report_words;
  endfunction

  typedef logic [protocol_pkg::WordBits-1:0] word_t;
  typedef logic [protocol_pkg::EntryBits-1:0] entry_t;
  typedef logic [protocol_pkg::BucketBits-1:0] bucket_t;
  typedef logic [$clog2(protocol_pkg::MaxIterations)-1:0] iteration_t;
  typedef logic [protocol_pkg::Lanes-1:0] lanes_t;
  typedef logic [protocol_pkg::TagBits-1:0] tag_t;
  typedef logic [protocol_pkg::RowCountBits-1:0] row_count_t;
  typedef logic [protocol_pkg::ChecksumBits-1:0] checksum_t;

  // One of an adder's words in a report. Item 0 is its activity, and the others are coordinates.
  typedef struct packed {
    part_pkg::offset_t part;
    logic [$clog2(protocol_pkg::SumWords + 2)-1:0] item;
  } word_index_t;

  // One lane's digits: [0] multiplies the point and [1] its endomorphism.
  typedef protocol_pkg::digit_t [1:0] digits_t;
  typedef digits_t [protocol_pkg::Lanes-1:0] row_t;

  // What the next word of the lanes holds.
  typedef struct packed {
    logic  tags;        // the false entries
    logic  ends_entry;
    logic  flush;       // that entry ends with the word, and not in its middle
    part_e part;
  } beat_t;

  // An entry of the table, and a digit of its point that belongs to this adder's iteration.
  typedef struct packed {
    logic parity;  // of bucket, negate and endo
    part_e part;
    bucket_t bucket;
    logic negate;
    logic endo;
    entry_t entry;
  } pair_t;

  // The pair, once its sign and endomorphism are applied.
  typedef struct packed {
    logic parity;  // of the bucket, if they were the right ones
    part_e part;
    bucket_t bucket;
    curve_pkg::affine_t point;
  } prepared_t;

  // Where the job stands.
  typedef struct packed {
    logic idle;  // between jobs: the counts are cleared
    logic counting;  // from the command until the report begins
    logic streaming;  // more points are to come
    logic aggregate;  // for one cycle
    logic g2;  // from just after the command until the report ends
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
