C     The physics of the rainfall-runoff model, which knows nothing of
C     the filter. A soil store sheds more of the rain as it fills, into
C     a quick and a slow linear reservoir. Depths are in mm, and fluxes
C     in mm a day.
      SUBROUTINE STEP
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /STATE/ SOIL, QUICK, SLOW
      COMMON /FLUX/ RAIN, PET, FLOW
      PARAMETER (SMAX = 150D0, SPLIT = 0.6D0)
      PARAMETER (RQUICK = 0.25D0, RSLOW = 0.02D0)
      SHED = MAX(RAIN*(SOIL/SMAX)**2, SOIL + RAIN - SMAX)
      SOIL = (SOIL + RAIN - SHED)*(1 - PET/SMAX)
      FLOW = RQUICK*QUICK + RSLOW*SLOW
      QUICK = (1 - RQUICK)*QUICK + SPLIT*SHED
      SLOW = (1 - RSLOW)*SLOW + (1 - SPLIT)*SHED
      END
C
      BLOCK DATA START
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /STATE/ SOIL, QUICK, SLOW
      DATA SOIL, QUICK, SLOW /90D0, 2D0, 30D0/
      END
