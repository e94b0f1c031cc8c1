function values = constants()
    % CONSTANTS  The constants of emuq.h, without their prefix.
    persistent known
    if isempty(known)
        known = emuq_gateway('.constants');
    end
    values = known;
end
