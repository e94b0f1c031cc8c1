  ! History matching in waves: starting a study and running it.

  !> A measured value, or an interval or bound. With neither, the output is only recorded.
  elemental type(emuq_target) function new_target(value, sd, discrepancy, lower, upper) result(goal)
    real(dp), intent(in), optional :: value, sd, discrepancy, lower, upper
    goal%overstated = present(value) .and. (present(lower) .or. present(upper))
    if (present(value)) goal%lower = value
    if (present(value)) goal%upper = value
    if (present(lower)) goal%lower = lower
    if (present(upper)) goal%upper = upper
    if (present(sd)) goal%sd = sd
    if (present(discrepancy)) goal%discrepancy = discrepancy
  end function new_target

  subroutine gather_goals(c, targets, goals)
    type(emuq_c_call), intent(inout) :: c
    type(emuq_target), intent(in) :: targets(:)
    type(emuq_c_goal), allocatable, intent(out) :: goals(:)
    integer :: k
    allocate (goals(size(targets)))
    do k = 1, size(targets)
      goals(k) = emuq_c_goal(targets(k)%lower, targets(k)%upper, targets(k)%sd, &
          targets(k)%discrepancy)
      if (targets(k)%overstated) call refuse(c, EMUQ_ERROR_VALUE, &
          "target "//trim(decimal(long(k)))//" has both a value and a limit")
    end do
  end subroutine gather_goals

  !> Starts a study of a simulator with a prior for each input and a target for each output.
  !>
  !> - waves is the most waves of new runs; 4 by default.
  !> - x and y are finished runs to start from, as wave 0. NaN in y is a missing output.
  !> - `old` is another study, all of whose runs this one takes. Its priors, targets and options are
  !>   not taken. Then waves is 0 by default, and runs_per_wave is that of its largest wave.
  !> - design is "mixed", the default, "space_filling", "match_seeking" or "entropy".
  !> - scoring is "band", the default, or "classical".
  !> - The other options are those of emuq_waves_options in emuq.h.
  subroutine waves_init(self, priors, targets, waves, runs_per_wave, replicates, x, y, old, &
      matches, design, scoring, cutoff, nth, training, particles, stop_early, revise, seed, &
      stat, errmsg)
    class(emuq_waves), intent(inout), target :: self
    type(emuq_dist), intent(in) :: priors(:)
    type(emuq_target), intent(in) :: targets(:)
    integer, intent(in), optional :: waves, runs_per_wave, replicates, matches, nth, training
    integer, intent(in), optional :: particles, seed
    real(dp), intent(in), optional :: x(:, :), y(:, :), cutoff
    type(emuq_waves), intent(in), optional, target :: old
    character(len=*), intent(in), optional :: design, scoring
    logical, intent(in), optional :: stop_early, revise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_handle) :: h
    type(emuq_c_waves_options) :: options
    type(emuq_c_dist), allocatable :: raw(:)
    type(emuq_c_goal), allocatable :: goals(:)
    character(len=13) :: designs(4), scorings(2)
    integer(i64) :: dim, outputs, block_size, scratch_size
    designs([EMUQ_DESIGN_MIXED, EMUQ_DESIGN_SPACE_FILLING, EMUQ_DESIGN_MATCH_SEEKING, &
        EMUQ_DESIGN_ENTROPY]) = &
        [character(len=13) :: "mixed", "space_filling", "match_seeking", "entropy"]
    scorings(EMUQ_SCORING_BAND) = "band"
    scorings(EMUQ_SCORING_CLASSICAL) = "classical"
    dim = emuq_prior_dim(priors)
    outputs = size(targets)
    c%status = emuq_c_waves_defaults(options)
    call choose(c, "design", design, designs, options%design)
    call choose(c, "scoring", scoring, scorings, options%scoring)
    options%waves = given_or(waves, merge(0_i64, options%waves, present(old)))
    options%runs_per_wave = given_or(runs_per_wave, options%runs_per_wave)
    options%replicates = given_or(replicates, options%replicates)
    options%matches = given_or(matches, options%matches)
    options%nth = given_or(nth, options%nth)
    options%training = given_or(training, options%training)
    options%particles = given_or(particles, options%particles)
    options%seed = given_or(seed, options%seed)
    options%stop_early = flag_or(stop_early, options%stop_early)
    options%revise = flag_or(revise, options%revise)
    if (present(cutoff)) options%cutoff = cutoff
    if (present(x) .neqv. present(y)) call refuse(c, EMUQ_ERROR_VALUE, "x and y go together")
    if (present(x)) then
      if (present(old)) call refuse(c, EMUQ_ERROR_VALUE, "give x and y, or old, but not both")
      call need_shape(c, "x", x, emuq_prior_dim(priors), size(x, 2))
      call need_shape(c, "y", y, size(targets), size(x, 2))
      options%imported = size(x, 2)
    else if (present(old)) then
      call find_block(c, old, h)
      call make_room_for(c, old, options)
    end if
    call gather(c, priors, raw)
    call gather_goals(c, targets, goals)
    if (c%ok()) c%status = emuq_c_waves_size(c%h, options, dim, outputs, block_size, scratch_size)
    call prepare(c, block_size, scratch_size)
    if (c%ok()) c%status = emuq_c_waves_init(c%h, options, dim, raw, outputs, goals)
    if (c%ok() .and. present(x)) c%status = emuq_c_waves_import(c%h, 0_i32, dim, outputs, &
        options%imported, x, y)
    if (c%ok() .and. present(old)) c%status = emuq_c_waves_adopt(c%h, h%block_size, h%block)
    call commit(c, self)
    call c%finish("emuq_waves%init", stat, errmsg)
  end subroutine waves_init

  !> An old study's runs keep their waves if those fit the new ones, and otherwise become wave 0.
  subroutine make_room_for(c, old, options)
    type(emuq_c_call), intent(inout), target :: c
    type(emuq_waves), intent(in), target :: old
    type(emuq_c_waves_options), intent(inout) :: options
    type(emuq_c_waves_run), allocatable :: runs(:)
    real(dp), allocatable :: x(:, :), y(:, :)
    integer(i64) :: wave, last, largest
    call read_runs(c, old, x, y, runs)
    if (options%waves < 0) call refuse(c, EMUQ_ERROR_VALUE, "waves must not be negative")
    last = max(maxval(runs%wave), 0_i64)
    largest = 0
    do wave = 1, last
      largest = max(largest, count(runs%wave == wave, kind=i64))
    end do
    if (options%runs_per_wave == 0) options%runs_per_wave = largest
    if (options%runs_per_wave >= largest) then
      options%waves = options%waves + last
      options%imported = count(runs%wave == 0)
    else
      options%imported = size(runs)
    end if
  end subroutine make_room_for

  !> Runs to the end, with a simulator that takes a whole wave. A NaN is a missing output, and the
  !> run's others are kept.
  recursive subroutine waves_run(self, simulate, stat, errmsg)
    class(emuq_waves), intent(inout), target :: self
    procedure(emuq_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive(self, simulate, "emuq_waves%run", stat, errmsg)
  end subroutine waves_run

  !> The same, one simulation a call.
  recursive subroutine waves_run_each(self, simulate, stat, errmsg)
    class(emuq_waves), intent(inout), target :: self
    procedure(emuq_run_simulator) :: simulate
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call drive_each(self, simulate, "emuq_waves%run_each", stat, errmsg)
  end subroutine waves_run_each

  subroutine attach_waves(c, study, raw)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_waves), intent(in), target :: study
    type(emuq_c_waves_info), intent(out) :: raw
    call c%attach(study)
    if (c%ok()) c%status = emuq_c_waves_describe(c%h, raw)
  end subroutine attach_waves

  !> The study's counts, the volume that is left, the share of matches lost, and why it stopped.
  type(emuq_waves_info) function waves_info(self, stat, errmsg) result(info)
    class(emuq_waves), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_info) :: raw
    call attach_waves(c, self, raw)
    info = emuq_plain(raw)
    call c%finish("emuq_waves%info", stat, errmsg)
  end function waves_info

  !> How the study has gone, in a few sentences.
  function waves_message(self, stat, errmsg) result(message)
    class(emuq_waves), intent(in), target :: self
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=:), allocatable :: message
    type(emuq_c_call), target :: c
    call c%attach(self)
    call read_waves_sentence(c, message)
    call c%finish("emuq_waves%message", stat, errmsg)
  end function waves_message

  subroutine read_waves_sentence(c, message)
    type(emuq_c_call), intent(inout) :: c
    character(len=:), allocatable, intent(out) :: message
    character(len=1, kind=c_char) :: letters(waves_sentence_size)
    letters = c_null_char
    if (c%ok()) c%status = emuq_c_waves_sentence(c%h, size(letters, kind=i64), letters)
    call read_letters(letters, message)
  end subroutine read_waves_sentence
