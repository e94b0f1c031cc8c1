function mark = give_up()
    % GIVE_UP  What a simulator returns for a run that cannot be accepted.
    %   Y = emuq.give_up is the whole result of one run. A vectorised simulator puts it in the first
    %   column of those runs. They are rejected, and are not failures.
    %
    %   See also emuq.abc_threshold, emuq.abc_smc.
    mark = realmax;
end
