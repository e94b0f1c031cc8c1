C     The four jobs from FORTRAN 77. Each result is printed beside its
C     known answer, and the program fails if they are not close.
      PROGRAM JOBS
      CALL EMULAT
      CALL REJECT
      CALL FILTER
      END
C
C     Emulates x1**2 + x2, then finds where it could be 1 with sd 0.05.
      SUBROUTINE EMULAT
      INCLUDE 'emuqf.inc'
      PARAMETER (NRUN = 30, NTRY = 2000, LGP = 2000)
      DOUBLE PRECISION GP(LGP), X(2, NTRY), Y(NTRY), V(NTRY), SCALES(2)
      DOUBLE PRECISION OBS(1), VOBS(1), VDISC(1)
      INTEGER KEEP(NTRY)
      DATA OBS, VOBS, VDISC /1D0, 0.0025D0, 0D0/
      CALL EMUQF_LATIN_HYPERCUBE(1, 2, NRUN, X, IERR)
      DO 10 I = 1, NRUN
         Y(I) = X(1, I)**2 + X(2, I)
   10 CONTINUE
      CALL EMUQF_GP_FIT(GP, LGP, EMUQ_KERNEL_MATERN52,
     &   EMUQ_TREND_CONSTANT, EMUQ_ESTIMATE, EMUQ_ESTIMATE, 0, 0,
     &   EMUQ_TRANSFORMS_OFF,
     &   2, NRUN, X, Y, .FALSE., SCALES, IERR)
      CALL EMUQF_SOBOL_POINTS(1, 0, 2, NTRY, X, IERR)
      CALL EMUQF_GP_PREDICT(GP, LGP, 2, NTRY, X, Y, V, IERR)
      CALL SHOW('Emulated output', Y(1), X(1, 1)**2 + X(2, 1), 0.01D0)
      CALL EMUQF_SCREEN(3D0, 1, 1, GP, LGP, OBS, VOBS, VDISC,
     &   2, NTRY, X, KEEP, NKEPT, IERR)
      NTRUE = 0
      DO 20 I = 1, NTRY
         IF (ABS(X(1, I)**2 + X(2, I) - 1) .LE. 0.15) NTRUE = NTRUE + 1
   20 CONTINUE
      CALL SHOW('Points not ruled out', DBLE(NKEPT), DBLE(NTRUE), 5D0)
      END
C
C     Infers a coin's bias from 3 heads in 10. The answer is Beta(4, 8).
      SUBROUTINE REJECT
      INCLUDE 'emuqf.inc'
      PARAMETER (NDRAW = 1000, NBATCH = 500, LABC = 8000)
      DOUBLE PRECISION ABC(LABC), PRIOR(4, 1), OBS(1), NONE(4)
      DOUBLE PRECISION TICKET, RUNS(2), RNG(3), U(10), TOTAL
      DOUBLE PRECISION THETA(NDRAW), HEADS(NBATCH)
      INTEGER FAMILY(1)
      DATA FAMILY, PRIOR, OBS /EMUQ_DIST_UNIFORM, 0D0, 1D0, 2*0D0, 3D0/
      CALL EMUQF_REJECTION_INIT(ABC, LABC, NDRAW, 0D0,
     &   EMUQ_USUAL_BUDGET, NBATCH, 1, EMUQ_DISTANCE_EUCLIDEAN, 0,
     &   1, FAMILY, PRIOR, 1, OBS, .FALSE., NONE, .FALSE., FAMILY, NONE,
     &   IERR)
   10 CALL EMUQF_ASK(ABC, LABC, TICKET, ITASK, ITIME, N, NIN, NOUT,
     &   RUNS, IERR)
      IF (IERR .EQ. EMUQ_EVALUATE) THEN
         CALL EMUQF_INPUTS(ABC, LABC, NIN, N, THETA, IERR)
         DO 30 I = 1, N
            CALL EMUQF_RUNS_RNG(RUNS, I, RNG, IERR)
            CALL EMUQF_RNG_UNIFORMS(RNG, 10, U, IERR)
            HEADS(I) = 0
            DO 20 J = 1, 10
               IF (U(J) .LT. THETA(I)) HEADS(I) = HEADS(I) + 1
   20       CONTINUE
   30    CONTINUE
         CALL EMUQF_ANSWER(ABC, LABC, NOUT, N, HEADS, IERR)
         GO TO 10
      END IF
      CALL EMUQF_DRAWS(ABC, LABC, 1, NDRAW, THETA, IERR)
      TOTAL = 0
      DO 40 I = 1, NDRAW
         TOTAL = TOTAL + THETA(I)
   40 CONTINUE
      CALL SHOW('Posterior mean', TOTAL/NDRAW, 1D0/3, 0.02D0)
      END
C
C     Filters a random walk with unit steps and noise, seen as 1, -1, 2.
      SUBROUTINE FILTER
      INCLUDE 'emuqf.inc'
      PARAMETER (NP = 2000, LPF = 6000)
      DOUBLE PRECISION PF(LPF), X(NP), W(NP), RNG(3), Y(3), XM(1), XV(1)
      INTEGER IFROM(NP), ITO(NP)
      DATA X, Y /NP*0D0, 1D0, -1D0, 2D0/
      CALL EMUQF_RNG_INIT(1, 0, RNG, IERR)
      CALL EMUQF_FILTER_INIT(PF, LPF, NP, 0, 1, 0.5D0,
     &   EMUQ_RESAMPLING_SYSTEMATIC, EMUQ_FILTER_PARTICLE, 0, 0, 0, 0,
     &   IERR)
      DO 30 IT = 1, 3
         CALL EMUQF_RNG_NORMALS(RNG, NP, W, IERR)
         DO 10 I = 1, NP
            X(I) = X(I) + W(I)
            W(I) = -(Y(IT) - X(I))**2/2
   10    CONTINUE
         CALL EMUQF_FILTER_UPDATE(PF, LPF, NP, W, IERR)
         CALL EMUQF_FILTER_MOMENTS(PF, LPF, 1, NP, .TRUE., X, XM, XV,
     &      IERR)
         CALL EMUQF_FILTER_PLAN(PF, LPF, NP, IFROM, ITO, NCOPY, IERR)
         DO 20 K = 1, NCOPY
            X(ITO(K)) = X(IFROM(K))
   20    CONTINUE
   30 CONTINUE
      CALL SHOW('Filtered mean', XM(1), 14D0/13, 0.2D0)
      END
C
      SUBROUTINE SHOW(WHAT, FOUND, EXACT, TOL)
      CHARACTER*(*) WHAT
      DOUBLE PRECISION FOUND, EXACT, TOL
      WRITE (*, '(A24, F10.4, A, F10.4)') WHAT, FOUND, '  known:', EXACT
      IF (ABS(FOUND - EXACT) .GT. TOL) STOP 1
      END
