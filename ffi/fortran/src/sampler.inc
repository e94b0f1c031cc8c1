  ! Answering the requests of a sampler of a likelihood.

  !> Runs to the end, with a model that takes a whole batch.
  recursive subroutine sampler_run(self, model, stat, errmsg)
    class(emuq_sampler), intent(inout), target :: self
    procedure(emuq_likelihoods) :: model
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call sample(self, "emuq run", stat, errmsg, batch=model)
  end subroutine sampler_run

  !> Runs to the end, one point a call.
  recursive subroutine sampler_run_each(self, model, stat, errmsg)
    class(emuq_sampler), intent(inout), target :: self
    procedure(emuq_likelihood) :: model
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call sample(self, "emuq run_each", stat, errmsg, each=model)
  end subroutine sampler_run_each

  !> Answers every request with the one model that is given. Chains make very many small requests,
  !> so this builds no emuq_request.
  recursive subroutine sample(self, name, stat, errmsg, batch, each, with_gradient)
    class(emuq_sampler), intent(inout), target :: self
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    procedure(emuq_likelihoods), optional :: batch
    procedure(emuq_likelihood), optional :: each
    procedure(emuq_likelihood_and_gradient), optional :: with_gradient
    type(emuq_c_call), target :: c
    type(emuq_c_request) :: raw
    real(dp), pointer :: theta(:, :), answers(:, :)
    integer(i64) :: i
    call c%attach(self)
    do while (c%status >= EMUQ_OK)
      c%status = emuq_c_ask(c%h, raw)
      if (c%status /= EMUQ_EVALUATE) exit
      if (present(with_gradient) .neqv. raw%task == EMUQ_TASK_GRADIENT) then
        call refuse(c, EMUQ_ERROR_STATE, &
            "run_with_gradient and init's gradient=.true. must be used together")
        exit
      end if
      call c_f_pointer(raw%in, theta, [raw%in_dim, raw%n])
      call c_f_pointer(raw%out, answers, [raw%out_dim, raw%n])
      if (present(batch)) then
        call batch(theta, answers(1, :))
      else if (present(each)) then
        do i = 1, raw%n
          answers(1, i) = each(theta(:, i))
        end do
      else
        do i = 1, raw%n
          call with_gradient(theta(:, i), answers(1, i), answers(2:, i))
        end do
      end if
      c%status = emuq_c_tell(c%h, raw%ticket, 1_i64, raw%n, EMUQ_RUN_OK)
    end do
    call warn_at_end(c, self)
    call c%finish(name, stat, errmsg)
  end subroutine sample
