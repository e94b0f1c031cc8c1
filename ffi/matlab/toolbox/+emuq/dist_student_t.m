function d = dist_student_t(varargin)
    % DIST_STUDENT_T  Student's t distribution.
    %   D = emuq.dist_student_t(DF, LOCATION, SCALE) has DF degrees of freedom, and is stretched by
    %   SCALE (1) and moved to LOCATION (0).
    %   Arguments may also be given by name.
    %
    %   See also emuq.prior.
    defaults = struct('df', [], 'location', 0, 'scale', 1);
    d = emuq.internal.distribution('student_t', defaults, varargin);
end
