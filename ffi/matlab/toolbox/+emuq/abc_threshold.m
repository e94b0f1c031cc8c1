function [threshold, scale] = abc_threshold()
    % ABC_THRESHOLD  The distance that the runs being simulated must meet.
    %   [THRESHOLD, SCALE] = emuq.abc_threshold, inside the simulator of abc_smc, abc_mcmc or
    %   abc_gibbs, says that no run is accepted whose distance is above THRESHOLD, with each
    %   summary's difference divided by the row SCALE. For abc_gibbs that row covers every block's
    %   summaries in turn. In any other method they are Inf and 1.
    %
    %   See also emuq.give_up.
    [threshold, scale] = emuq_gateway('.threshold');
end
