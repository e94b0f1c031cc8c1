  ! History matching in waves: what a study has found.

  !> The columns of `band` are the lowest and the highest value that match.
  subroutine read_goals(c, study, goals, band)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_waves), intent(in), target :: study
    type(emuq_c_goal), allocatable, intent(out) :: goals(:)
    real(dp), allocatable, intent(out) :: band(:, :)
    type(emuq_c_waves_info) :: raw
    call attach_waves(c, study, raw)
    allocate (goals(raw%outputs), band(raw%outputs, 2))
    if (c%ok()) c%status = emuq_c_waves_goals(c%h, raw%outputs, goals, band(:, 1), band(:, 2))
  end subroutine read_goals

  !> Each output's target, and the lowest and highest value that match it.
  subroutine waves_targets(self, targets, lowest, highest, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    type(emuq_target), allocatable, intent(out) :: targets(:)
    real(dp), allocatable, intent(out), optional :: lowest(:), highest(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_goal), allocatable :: goals(:)
    real(dp), allocatable :: band(:, :)
    call read_goals(c, self, goals, band)
    allocate (targets(size(goals)))
    targets(:) = new_target(sd=goals%sd, discrepancy=goals%discrepancy, lower=goals%lower, &
        upper=goals%upper)
    if (present(lowest)) call keep_copy(band(:, 1), lowest)
    if (present(highest)) call keep_copy(band(:, 2), highest)
    call c%finish("emuq_waves%targets", stat, errmsg)
  end subroutine waves_targets

  subroutine read_runs(c, study, x, y, runs)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_waves), intent(in), target :: study
    real(dp), allocatable, intent(out) :: x(:, :), y(:, :)
    type(emuq_c_waves_run), allocatable, intent(out) :: runs(:)
    type(emuq_c_waves_info) :: raw
    call attach_waves(c, study, raw)
    allocate (x(raw%dim, raw%runs), y(raw%outputs, raw%runs), runs(raw%runs))
    if (c%ok()) c%status = emuq_c_waves_runs(c%h, raw%dim, raw%outputs, raw%runs, x, y, runs)
  end subroutine read_runs

  !> Every finished run's inputs and outputs, with NaN for a missing one, and what became of it.
  subroutine waves_runs(self, x, y, runs, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :), y(:, :)
    type(emuq_waves_run), allocatable, intent(out), optional :: runs(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_run), allocatable :: raw(:)
    integer :: i
    call read_runs(c, self, x, y, raw)
    if (present(runs)) then
      allocate (runs(size(raw)))
      do i = 1, size(raw)
        runs(i) = emuq_waves_run(int(raw(i)%wave), raw(i)%failed /= 0, raw(i)%matches /= 0, &
            raw(i)%implausibility, int(raw(i)%ruled_out_by))
      end do
    end if
    call c%finish("emuq_waves%runs", stat, errmsg)
  end subroutine waves_runs

  !> The inputs and outputs of the runs that match, with a column for each replicate.
  subroutine waves_matches(self, x, y, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :)
    real(dp), allocatable, intent(out), optional :: y(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_run), allocatable :: runs(:)
    real(dp), allocatable :: inputs(:, :), outputs(:, :)
    call read_runs(c, self, inputs, outputs, runs)
    call keep_matching(inputs, x)
    if (present(y)) call keep_matching(outputs, y)
    call c%finish("emuq_waves%matches", stat, errmsg)
  contains
    subroutine keep_matching(columns, kept)
      real(dp), intent(in) :: columns(:, :)
      real(dp), allocatable, intent(out) :: kept(:, :)
      integer :: i
      allocate (kept(size(columns, 1), count(runs%matches /= 0)))
      kept(:, :) = columns(:, pack([(i, i=1, size(runs))], runs%matches /= 0))
    end subroutine keep_matching
  end subroutine waves_matches

  !> Each wave that has been analysed, wave 0 included if runs were imported.
  subroutine waves_history(self, waves, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    type(emuq_wave), allocatable, intent(out) :: waves(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_info) :: info
    type(emuq_c_wave), allocatable :: raw(:)
    integer :: k
    call attach_waves(c, self, info)
    allocate (raw(info%analysed), waves(info%analysed))
    if (c%ok()) c%status = emuq_c_waves_history(c%h, info%analysed, raw)
    do k = 1, size(raw)
      waves(k) = emuq_wave(int(raw(k)%wave), int(raw(k)%runs), int(raw(k)%failed), &
          int(raw(k)%matches), int(raw(k)%emulators), raw(k)%volume, raw(k)%volume_error, &
          raw(k)%lost, raw(k)%match_share, raw(k)%caution)
    end do
    call c%finish("emuq_waves%waves", stat, errmsg)
  end subroutine waves_history

  subroutine read_checks(c, study, wave, number, checks)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_waves), intent(in), target :: study
    integer, intent(in), optional :: wave
    integer(i64), intent(out) :: number
    type(emuq_c_waves_check), allocatable, intent(out) :: checks(:)
    type(emuq_c_waves_info) :: info
    call attach_waves(c, study, info)
    number = given_or(wave, info%last_wave)
    allocate (checks(info%outputs))
    if (c%ok()) c%status = emuq_c_waves_checks(c%h, number, info%outputs, checks)
  end subroutine read_checks

  !> How each output's emulator did in a wave; the last by default.
  subroutine waves_checks(self, checks, wave, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    type(emuq_waves_check), allocatable, intent(out) :: checks(:)
    integer, intent(in), optional :: wave
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_check), allocatable :: raw(:)
    character(len=1, kind=c_char) :: letters(waves_sentence_size)
    integer(i64) :: number
    integer :: k
    call read_checks(c, self, wave, number, raw)
    allocate (checks(size(raw)))
    do k = 1, size(raw)
      if (c%ok()) c%status = emuq_c_waves_check_sentence(c%h, number, long(k), &
          size(letters, kind=i64), letters)
      if (.not. c%ok()) exit
      checks(k) = emuq_waves_check(raw(k)%verdict, int(raw(k)%points), raw(k)%widening, &
          raw(k)%error, raw(k)%coverage, raw(k)%cuts, raw(k)%cuts_alone, raw(k)%relaxed /= 0)
      checks(k)%message = padded(letters)
    end do
    call c%finish("emuq_waves%checks", stat, errmsg)
  end subroutine waves_checks

  !> Each training point of one output's emulator in a wave, the last by default, as the others
  !> predict it.
  subroutine waves_leave_one_out(self, output, points, wave, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    integer, intent(in) :: output
    type(emuq_waves_point), allocatable, intent(out) :: points(:)
    integer, intent(in), optional :: wave
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_check), allocatable :: checks(:)
    type(emuq_c_waves_point), allocatable :: raw(:)
    integer(i64) :: number, n, i
    call read_checks(c, self, wave, number, checks)
    n = 0
    if (output >= 1 .and. output <= size(checks)) n = checks(output)%left_out
    allocate (raw(n), points(n))
    if (c%ok()) c%status = emuq_c_waves_left_out(c%h, number, long(output), n, raw)
    do i = 1, n
      points(i) = emuq_waves_point(int(raw(i)%run), raw(i)%observed, raw(i)%predicted, &
          raw(i)%lower, raw(i)%upper, raw(i)%score)
    end do
    call c%finish("emuq_waves%leave_one_out", stat, errmsg)
  end subroutine waves_leave_one_out

  !> For a study that has ruled everything out: the point that comes nearest to matching, and for
  !> each target that it misses, the prediction there and the sd of discrepancy that would reconcile
  !> it. Both are NaN for the other targets.
  subroutine waves_conflicts(self, closest, predicted, discrepancy, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    real(dp), allocatable, intent(out) :: closest(:), predicted(:), discrepancy(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_info) :: info
    call attach_waves(c, self, info)
    allocate (closest(info%dim), predicted(info%outputs), discrepancy(info%outputs))
    if (c%ok()) c%status = emuq_c_waves_conflicts(c%h, info%dim, info%outputs, closest, predicted, &
        discrepancy)
    call c%finish("emuq_waves%conflicts", stat, errmsg)
  end subroutine waves_conflicts

  !> At each column of x: the largest implausibility in any wave, whether it is not ruled out yet,
  !> the chances that a run there matches and that it crashes, and a score for each target.
  subroutine waves_predict(self, x, implausibility, nroy, p_match, p_crash, scores, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out), optional :: implausibility(:), p_match(:), p_crash(:), scores(:, :)
    logical, intent(out), optional :: nroy(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_info) :: info
    real(dp), allocatable, target :: found(:)
    integer(i32), allocatable :: kept(:)
    integer(i64) :: n
    n = size(x, 2)
    call attach_waves(c, self, info)
    call need_extent(c, "x", "rows", size(x, 1), int(info%dim))
    call need_shape(c, "scores", scores, int(info%outputs), size(x, 2))
    if (present(nroy)) call need_extent(c, "nroy", "values", size(nroy), size(x, 2))
    ! One more than is needed, so that it has an address.
    allocate (found(n + 1), kept(n))
    if (c%ok() .and. (present(implausibility) .or. present(nroy))) then
      c%status = emuq_c_waves_screen(c%h, info%dim, n, x, found, kept)
      call hand_over(c, "implausibility", found(:n), implausibility)
      if (c%ok() .and. present(nroy)) nroy = kept /= 0
    end if
    if (c%ok() .and. present(p_match)) then
      c%status = emuq_c_waves_chances(c%h, info%dim, n, x, c_loc(found(1)), c_null_ptr)
      call hand_over(c, "p_match", found(:n), p_match)
    end if
    if (c%ok() .and. present(p_crash)) then
      c%status = emuq_c_waves_chances(c%h, info%dim, n, x, c_null_ptr, c_loc(found(1)))
      call hand_over(c, "p_crash", found(:n), p_crash)
    end if
    if (c%ok() .and. present(scores)) c%status = emuq_c_waves_scores(c%h, info%dim, info%outputs, &
        n, x, scores)
    call c%finish("emuq_waves%predict", stat, errmsg)
  end subroutine waves_predict

  !> Draws from the priors within what is left: the study's own, or n new ones.
  subroutine waves_draws(self, x, n, seed, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    real(dp), allocatable, intent(out) :: x(:, :)
    integer, intent(in), optional :: n, seed
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_waves_info) :: info
    call attach_waves(c, self, info)
    call need_positive(c, "n", n)
    allocate (x(info%dim, given_or(n, info%draws)))
    if (present(n) .or. present(seed)) then
      if (c%ok()) c%status = emuq_c_waves_sample(c%h, given_or(seed, 0_i64), info%dim, &
          size(x, 2, i64), x)
    else if (size(x) > 0) then
      c%status = emuq_c_draws(c%h, info%dim, info%draws, x)
    end if
    call c%finish("emuq_waves%draws", stat, errmsg)
  end subroutine waves_draws

  !> A pair plot of two inputs, on the square grid of `least` and `depth`, with a row for each cell
  !> of the first. They get the least implausibility found in a cell, and the share of it that is
  !> left. x and y get the cells' edges. The grid covers the priors, or with `zoom` what is left.
  subroutine waves_pair_grid(self, first, second, least, depth, x, y, zoom, stat, errmsg)
    class(emuq_waves), intent(in), target :: self
    integer, intent(in) :: first, second
    real(dp), intent(out) :: least(:, :), depth(:, :)
    real(dp), intent(out), optional :: x(:), y(:)
    logical, intent(in), optional :: zoom
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    real(dp) :: edges(size(least, 1) + 1, 2)
    integer :: cells
    cells = size(least, 1)
    call c%attach(self)
    call need_shape(c, "least", least, cells, cells)
    call need_shape(c, "depth", depth, cells, cells)
    if (c%ok()) c%status = emuq_c_waves_pair_grid(c%h, long(first), long(second), &
        flag_or(zoom, 0_i32), long(cells), size(edges, kind=i64), edges, least, depth)
    call hand_over(c, "x", edges(:, 1), x)
    call hand_over(c, "y", edges(:, 2), y)
    call c%finish("emuq_waves%pair_grid", stat, errmsg)
  end subroutine waves_pair_grid
