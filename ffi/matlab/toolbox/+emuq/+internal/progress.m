function due = progress(job, due, varargin)
    % PROGRESS  Prints a long run's report, and gives the seconds from its start to the next one.
    if nargin > 1
        fprintf(2, 'emuq: %s\n', sprintf(varargin{:}));
        due = due + min(due, 60);
    elseif job.progress
        due = str2double(getenv('EMUQ_PROGRESS_AFTER'));
        due(isnan(due)) = 5;
    else
        due = Inf;
    end
end
