  ! Saving and loading.

  !> Writes a file that every language can load.
  subroutine object_save(self, file, stat, errmsg)
    class(emuq_object), intent(in), target :: self
    character(len=*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call c%save(file)
    call c%finish("emuq save", stat, errmsg)
  end subroutine object_save

  subroutine object_load(self, file, stat, errmsg)
    class(emuq_object), intent(inout) :: self
    character(len=*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(c_int8_t), allocatable :: bytes(:)
    call c%read_file(file, bytes)
    if (c%ok()) call decode(c, bytes, self)
    call c%finish("emuq load", stat, errmsg)
  end subroutine object_load

  !> Adds the object to a unit that is open for unformatted sequential or stream output, such as a
  !> model's restart file. It takes two records.
  subroutine object_write(self, unit, stat, errmsg)
    class(emuq_object), intent(in), target :: self
    integer, intent(in) :: unit
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(c_int8_t), allocatable :: bytes(:)
    character(len=200) :: reason
    integer :: failure
    call c%attach(self)
    call encode(c, bytes)
    call need_open(c, unit)
    if (c%ok()) then
      write (unit, iostat=failure, iomsg=reason) size(bytes, kind=i64)
      if (failure == 0) write (unit, iostat=failure, iomsg=reason) bytes
      call check_io(c, "unit "//decimal(long(unit)), failure, reason)
    end if
    call c%finish("emuq write", stat, errmsg)
  end subroutine object_write

  !> Reads what write wrote.
  subroutine object_read(self, unit, stat, errmsg)
    class(emuq_object), intent(inout) :: self
    integer, intent(in) :: unit
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    integer(c_int8_t), allocatable :: bytes(:)
    character(len=200) :: reason
    integer(i64) :: length
    integer :: failure
    call need_open(c, unit)
    if (c%ok()) then
      read (unit, iostat=failure, iomsg=reason) length
      if (failure == 0) then
        reason = "the next record is not the start of an object"
        failure = 1
        if (length > 0) allocate (bytes(length), stat=failure)
      end if
      if (failure == 0) read (unit, iostat=failure, iomsg=reason) bytes
      call check_io(c, "unit "//decimal(long(unit)), failure, reason)
    end if
    if (c%ok()) call decode(c, bytes, self)
    call c%finish("emuq read", stat, errmsg)
  end subroutine object_read

  !> The bytes of the object's file, to broadcast or to keep in some other format.
  subroutine object_to_bytes(self, bytes, stat, errmsg)
    class(emuq_object), intent(in), target :: self
    integer(c_int8_t), allocatable, intent(out) :: bytes(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call c%attach(self)
    call encode(c, bytes)
    call c%finish("emuq to_bytes", stat, errmsg)
  end subroutine object_to_bytes

  subroutine object_from_bytes(self, bytes, stat, errmsg)
    class(emuq_object), intent(inout) :: self
    integer(c_int8_t), intent(in) :: bytes(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    call decode(c, bytes, self)
    call c%finish("emuq from_bytes", stat, errmsg)
  end subroutine object_from_bytes

  subroutine encode(c, bytes)
    class(emuq_c_call), intent(inout) :: c
    integer(c_int8_t), allocatable, intent(out) :: bytes(:)
    integer(i64) :: length
    if (c%ok()) c%status = emuq_c_save_size(c%h, length)
    if (.not. c%ok()) return
    allocate (bytes(length))
    c%status = emuq_c_save(c%h, length, bytes)
  end subroutine encode

  subroutine decode(c, bytes, object)
    type(emuq_c_call), intent(inout), target :: c
    integer(c_int8_t), intent(in) :: bytes(:)
    class(emuq_object), intent(inout) :: object
    type(emuq_c_info) :: found
    c%status = emuq_c_load_size(c%h, size(bytes, kind=i64), bytes, found)
    select type (object)
    class is (emuq_gp)
      if (found%kind == EMUQ_KIND_EMULATOR) call refuse(c, EMUQ_ERROR_FILE, &
          "this emulator is not a single Gaussian process; use an emuq_emulator")
      call need_kind(EMUQ_KIND_GP, "Gaussian-process emulator")
    class is (emuq_emulator)
      if (found%kind /= EMUQ_KIND_GP) call need_kind(EMUQ_KIND_EMULATOR, "emulator")
    class is (emuq_expansion)
      call need_kind(EMUQ_KIND_EXPANSION, "expansion")
    class is (emuq_sensitivity)
      call need_kind(EMUQ_KIND_SENSITIVITY, "sensitivity study")
    class is (emuq_filter)
      call need_kind(EMUQ_KIND_FILTER, "filter")
    class is (emuq_rejection)
      call need_kind(EMUQ_KIND_REJECTION, "rejection run")
    class is (emuq_waves)
      call need_kind(EMUQ_KIND_WAVES, "study in waves")
    class is (emuq_mcmc)
      call need_kind(EMUQ_KIND_MCMC, "Markov chains")
    class is (emuq_smc)
      call need_kind(EMUQ_KIND_SMC, "run of sequential Monte Carlo")
    class is (emuq_nested)
      call need_kind(EMUQ_KIND_NESTED, "run of nested sampling")
    class is (emuq_abc_smc)
      call need_kind(EMUQ_KIND_ABC_SMC, "run of ABC-SMC")
    class is (emuq_abc_chains)
      call need_kind(EMUQ_KIND_ABC_CHAINS, "ABC chains")
    class is (emuq_synthetic)
      call need_kind(EMUQ_KIND_SYNTHETIC, "chains on a synthetic likelihood")
    class is (emuq_gp_abc)
      call need_kind(EMUQ_KIND_GPABC, "run of GP-ABC")
    class is (emuq_abc_table)
      call need_kind(EMUQ_KIND_ABC_TABLE, "ABC table")
    class is (emuq_summary_map)
      call need_kind(EMUQ_KIND_SUMMARY_MAP, "map of summaries")
    class is (emuq_density)
      call need_kind(EMUQ_KIND_DENSITY, "fitted density")
    class is (emuq_smoother)
      call need_kind(EMUQ_KIND_SMOOTHER, "smoother")
    class is (emuq_ssm)
      call need_kind(EMUQ_KIND_SSM, "run of SMC^2 or PMMH")
    class is (emuq_particle_gibbs)
      call need_kind(EMUQ_KIND_PGAS, "run of particle Gibbs")
    class is (emuq_gp_state_space)
      call need_kind(EMUQ_KIND_GPSS, "state-space discrepancy")
    end select
    call prepare(c, found%block_size)
    if (c%ok()) c%status = emuq_c_load(c%h, size(bytes, kind=i64), bytes)
    call commit(c, object)
  contains
    subroutine need_kind(code, name)
      integer, intent(in) :: code
      character(len=*), intent(in) :: name
      if (found%kind /= code) call refuse(c, EMUQ_ERROR_FILE, "the file holds no "//name)
    end subroutine need_kind
  end subroutine decode

  !> Saves the handle's object.
  subroutine call_save(c, file)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: file
    integer(c_int8_t), allocatable :: bytes(:)
    call encode(c, bytes)
    if (c%ok()) call write_file(c, file, bytes)
  end subroutine call_save

  !> Writes source code, in an EMUQ_LANGUAGE_, that defines the handle's block as an array.
  subroutine call_write_source(c, file, name, language)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: file, name
    integer(i32), intent(in) :: language
    character(len=1, kind=c_char), allocatable :: text(:)
    integer(i64) :: length
    if (c%ok()) c%status = emuq_c_embed_size(c%h, language, trim(name)//c_null_char, length)
    if (.not. c%ok()) return
    allocate (text(length))
    c%status = emuq_c_embed(c%h, language, trim(name)//c_null_char, length, text)
    if (c%ok()) call write_file(c, file, transfer(text(:length - 1), [0_c_int8_t]))
  end subroutine call_write_source

  subroutine call_read_file(c, file, bytes)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: file
    integer(c_int8_t), allocatable, intent(out) :: bytes(:)
    character(len=200) :: reason
    integer(i64) :: length
    integer :: unit, failure
    call open_file(c, file, "old", "read", unit)
    if (.not. c%ok()) return
    inquire (unit, size=length)
    reason = "it is too large to read"
    allocate (bytes(length), stat=failure)
    if (failure == 0) read (unit, iostat=failure, iomsg=reason) bytes
    close (unit)
    call check_io(c, file, failure, reason)
  end subroutine call_read_file

  subroutine write_file(c, file, bytes)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: file
    integer(c_int8_t), intent(in) :: bytes(:)
    character(len=200) :: reason
    integer :: unit, failure
    call open_file(c, file, "replace", "write", unit)
    if (.not. c%ok()) return
    write (unit, iostat=failure, iomsg=reason) bytes
    call check_io(c, file, failure, reason)
    close (unit, iostat=failure, iomsg=reason)
    call check_io(c, file, failure, reason)
  end subroutine write_file

  !> Opens a file on a unit that is not in use, since newunit came only with Fortran 2008.
  subroutine open_file(c, file, status, action, unit)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: file, status, action
    integer, intent(out) :: unit
    character(len=200) :: reason
    integer :: failure
    logical :: taken
    !$omp critical (emuq_units)
    unit = 700
    do
      inquire (unit, opened=taken)
      if (.not. taken) exit
      unit = unit + 1
    end do
    open (unit, file=file, access="stream", form="unformatted", status=status, action=action, &
        iostat=failure, iomsg=reason)
    !$omp end critical (emuq_units)
    call check_io(c, file, failure, reason)
  end subroutine open_file

  !> Compilers would otherwise make a file such as fort.10.
  subroutine need_open(c, unit)
    type(emuq_c_call), intent(inout) :: c
    integer, intent(in) :: unit
    integer :: failure
    logical :: opened
    inquire (unit, opened=opened, iostat=failure)
    if (failure /= 0) opened = .false.
    if (opened) return
    call refuse(c, EMUQ_ERROR_FILE, "unit "//trim(decimal(long(unit)))//" is not open")
  end subroutine need_open

  subroutine check_io(c, place, failure, reason)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: place, reason
    integer, intent(in) :: failure
    if (failure /= 0) call refuse(c, EMUQ_ERROR_FILE, trim(place)//": "//reason)
  end subroutine check_io
