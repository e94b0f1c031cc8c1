  ! Uncertainty analysis.

  !> Each output's distribution when the inputs follow the independent priors, with bands of
  !> probability `level` for the emulator's own uncertainty.
  !>
  !> - The quantiles are at `probabilities`: 0.05, 0.5 and 0.95 by default.
  !> - The distribution function is at `thresholds`, or else at 21 that span each output.
  !> - `points` is the size of each of eight samples of the priors. The cost is cubic in it.
  !> - `with_noise` gives the distribution of a new run, and not of the function.
  subroutine surrogate_uncertainty(self, priors, results, probabilities, thresholds, level, &
      points, realisations, with_noise, seed, stat, errmsg)
    class(emuq_surrogate), intent(in), target :: self
    type(emuq_dist), intent(in) :: priors(:)
    type(emuq_uncertainty), allocatable, intent(out) :: results(:)
    real(dp), intent(in), optional :: probabilities(:), thresholds(:), level
    integer, intent(in), optional :: points, realisations, seed
    logical, intent(in), optional :: with_noise
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer, parameter :: usual_cuts = 21
    type(emuq_c_uncertainty_options) :: options
    type(emuq_emulator_info) :: info
    type(emuq_c_dist), allocatable :: raw(:)
    type(emuq_c_interval), allocatable :: mean(:), variance(:), quantiles(:, :), cdf(:, :)
    real(dp), allocatable :: p(:), cuts(:, :)
    integer(i64) :: bytes
    integer :: j, m
    c%status = emuq_c_uncertainty_defaults(options)
    if (present(level)) options%level = level
    options%points = given_or(points, options%points)
    options%realisations = given_or(realisations, options%realisations)
    options%seed = given_or(seed, options%seed)
    options%of = of_code(with_noise)
    call attach_emulator(c, self, info)
    m = info%outputs
    call need_priors(c, priors, info%dim)
    call gather(c, priors, raw)
    if (present(probabilities)) then
      call keep_copy(probabilities, p)
    else
      call keep_copy([0.05_dp, 0.5_dp, 0.95_dp], p)
    end if
    if (present(thresholds)) then
      allocate (cuts(size(thresholds), m))
      cuts(:, :) = spread(thresholds, 2, m)
    else
      allocate (cuts(usual_cuts, m))
      if (c%ok()) c%status = emuq_c_uncertainty_thresholds_size(c%h, bytes)
      call c%reserve(bytes)
      if (c%ok()) c%status = emuq_c_uncertainty_thresholds(c%h, long(info%dim), raw, long(m), &
          size(cuts, 1, i64), cuts)
    end if
    allocate (results(m), mean(m), variance(m), quantiles(size(p), m), cdf(size(cuts, 1), m))
    if (c%ok()) c%status = emuq_c_uncertainty_size(c%h, options, size(p, kind=i64), &
        size(cuts, 1, i64), bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_uncertainty(c%h, options, long(info%dim), raw, long(m), &
        size(p, kind=i64), p, size(cuts, 1, i64), cuts, mean, variance, quantiles, cdf)
    do j = 1, m
      if (.not. c%ok()) exit
      results(j)%mean = plain_interval(mean(j))
      results(j)%variance = plain_interval(variance(j))
      call keep_copy(p, results(j)%probabilities)
      call keep_copy(cuts(:, j), results(j)%thresholds)
      call keep_intervals(quantiles(:, j), results(j)%quantiles)
      call keep_intervals(cdf(:, j), results(j)%cdf)
    end do
    call c%finish("emuq uncertainty", stat, errmsg)
  end subroutine surrogate_uncertainty

  elemental type(emuq_interval) function plain_interval(raw)
    type(emuq_c_interval), intent(in) :: raw
    plain_interval = &
        emuq_interval(raw%value, raw%lower, raw%upper, raw%sampling_sd, raw%emulator_sd)
  end function plain_interval

  subroutine keep_intervals(raw, intervals)
    type(emuq_c_interval), intent(in) :: raw(:)
    type(emuq_interval), allocatable, intent(out) :: intervals(:)
    allocate (intervals(size(raw)))
    intervals(:) = plain_interval(raw)
  end subroutine keep_intervals
