  ! Diagnostics of chains.

  !> Summarises the draws of `chains` chains, 1 by default, and says whether they have converged.
  !> Each draw is a column, and one chain follows another.
  subroutine diagnose_columns(x, diagnosis, chains, probabilities, warn, stat, errmsg)
    real(dp), intent(in) :: x(:, :)
    type(emuq_diagnosis), intent(out) :: diagnosis
    integer, intent(in), optional :: chains
    real(dp), intent(in), optional :: probabilities(:)
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call diagnose(c, size(x, 1, i64), size(x, 2, i64), given_or(chains, 1_i64), x, diagnosis, &
        probabilities, warn)
    call c%finish("emuq_diagnose", stat, errmsg)
  end subroutine diagnose_columns

  !> The same, where x(:, i, k) is draw i of chain k.
  subroutine diagnose_planes(x, diagnosis, probabilities, warn, stat, errmsg)
    real(dp), intent(in) :: x(:, :, :)
    type(emuq_diagnosis), intent(out) :: diagnosis
    real(dp), intent(in), optional :: probabilities(:)
    logical, intent(in), optional :: warn
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call diagnose(c, size(x, 1, i64), size(x, 2, i64)*size(x, 3), size(x, 3, i64), x, diagnosis, &
        probabilities, warn)
    call c%finish("emuq_diagnose", stat, errmsg)
  end subroutine diagnose_planes

  subroutine diagnose(c, dim, n, chains, x, found, probabilities, warn)
    type(emuq_c_call), intent(inout), target :: c
    integer(i64), intent(in) :: dim, n, chains
    real(dp), intent(in) :: x(dim, n)
    type(emuq_diagnosis), intent(out) :: found
    real(dp), intent(in), optional :: probabilities(:)
    logical, intent(in), optional :: warn
    type(emuq_c_chains_summary), allocatable :: raw(:)
    type(emuq_c_chains_report) :: report
    character(len=1, kind=c_char) :: letters(EMUQ_SENTENCE_SIZE)
    integer(i64) :: bytes, levels
    allocate (raw(dim), found%parameters(dim))
    if (c%ok()) c%status = emuq_c_chains_size(c%h, n, chains, bytes)
    call c%reserve(bytes)
    if (c%ok()) c%status = emuq_c_chains_diagnose(c%h, dim, n, chains, 0_i32, x, raw, report)
    if (c%ok()) c%status = emuq_c_chains_sentence(c%h, report, size(letters, kind=i64), letters)
    if (present(probabilities)) then
      levels = size(probabilities)
      allocate (found%quantiles(levels, dim), found%quantile_errors(levels, dim))
      if (c%ok()) c%status = emuq_c_chains_quantiles(c%h, dim, n, chains, 0_i32, x, levels, &
          probabilities, found%quantiles, found%quantile_errors)
    end if
    if (.not. c%ok()) return
    found%parameters(:) = plain_summary(raw)
    found%rhat = report%rhat
    found%ess = report%ess
    found%worst = int(report%worst)
    found%converged = report%convergence == EMUQ_CHAINS_CONVERGED
    found%message = padded(letters)
    if (.not. found%converged) call give_warning(found%message, warn)
  end subroutine diagnose

  elemental type(emuq_summary) function plain_summary(raw)
    type(emuq_c_chains_summary), intent(in) :: raw
    plain_summary = emuq_summary(raw%mean, raw%sd, raw%lower, raw%median, raw%upper, &
        raw%mean_error, raw%sd_error, raw%median_error, raw%rhat, raw%bulk_ess, raw%tail_ess, &
        raw%convergence)
  end function plain_summary
